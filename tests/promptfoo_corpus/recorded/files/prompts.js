const { shout } = require("./lib/text.js");
module.exports = { plain: ({ vars }) => `${shout("Say")} ${vars.text}` };
