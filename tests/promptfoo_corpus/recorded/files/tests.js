module.exports = [{ description: "listed", vars: { text: "from a list" } }];
