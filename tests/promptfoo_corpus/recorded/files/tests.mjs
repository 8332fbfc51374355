export default async (config) => [{ description: "generated", vars: { text: config.text } }];
