export default (output) => output.endsWith("!");
