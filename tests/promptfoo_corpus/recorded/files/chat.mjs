export default async ({ vars }) => [{ role: "user", content: vars.text }];
