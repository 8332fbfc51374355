# The stand-in says back a summary of each block that it was sent.
prompts:
  - {raw: '[{"role": "user", "content": [{"type": "image", "source": {"type": "base64", "media_type": "{{kind}}", "data": "{{file}}"}}, {"type": "text", "text": "What is it?"}]}]', label: block}
  - {raw: '[{"role": "user", "content": [{"type": "image_url", "image_url": {"url": "{{file}}"}}, {"type": "text", "text": "What is it?"}]}]', label: url}
  - {raw: 'Read: {{file}}', label: text}
providers:
  - {id: 'anthropic:messages:claude-haiku-4-5', label: claude, prompts: [block, text]}
  - {id: 'openrouter:openai/gpt-4o', label: openrouter, prompts: [url], config: {apiBaseUrl: '{{env.OPENAI_BASE_URL}}'}}
tests:
  - {description: png, vars: {file: 'file://red.png', kind: image/png}, prompts: [block, url]}
  - {description: jpeg, vars: {file: 'file://blue.jpg', kind: image/jpeg}, prompts: [block, url]}
  - {description: pdf, vars: {file: 'file://invoice.pdf'}, prompts: [text], options: {transform: "output.includes('Invoice 1042 is due')"}}
