module.exports = (output, context) => `${output.length} for ${context.vars.text}`;
module.exports.words = (output) => `${output.file} ${output.prompt}`;
