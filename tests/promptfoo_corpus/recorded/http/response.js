module.exports = (json) => ({ output: JSON.parse(json.body), tokenUsage: { prompt: 1, completion: 1 } });
