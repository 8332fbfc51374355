module.exports = (name, prompt, others) => ({ output: `${name} for ${others.name}` });
