exports.graded = async (output, { config }) => ({ pass: true, score: config.score, reason: "Graded" });
exports.broken = (output) => JSON.parse(output).missing.field;
exports.expected = (output, { vars }) => `say ${vars.text}`;
