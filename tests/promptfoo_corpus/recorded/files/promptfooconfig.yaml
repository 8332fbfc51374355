prompts:
  - {id: 'file://prompts.js:plain', label: plain}
  - {id: 'file://chat.mjs', label: chat}
providers:
  - {id: 'file://provider.js', label: class, config: {mark: '!'}}
  - {id: 'file://provider.mjs', label: module, transform: 'file://transform.cjs:words'}
tests:
  - file://tests.js
  - {path: 'file://tests.mjs', config: {text: from a function}}
  - description: default export
    vars: {text: Hello}
    assert: [{type: javascript, value: 'file://check.mjs'}]
  - description: named export
    vars: {text: Hello}
    assert: [{type: javascript, value: 'file://checks.js:graded', config: {score: 0.4}}]
  - description: file that throws
    vars: {text: Hello}
    assert: [{type: javascript, value: 'file://checks.js:broken'}]
  - description: value from a file
    vars: {text: Hello}
    assert: [{type: icontains, value: 'file://checks.js:expected'}]
  - description: metadata
    vars: {text: Hello}
    assert: [{type: javascript, value: 'context.metadata?.source === "shop" && context.providerResponse.metadata.source === "shop"'}]
  - description: transform in a file
    vars: {text: Hello}
    options: {transform: 'file://transform.cjs'}
  - description: variable from a file
    vars: {text: 'file://variable.js', name: Ada}
  - description: provider error
    vars: {text: fail}
