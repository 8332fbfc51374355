prompts:
  - {raw: 'Hello {{name}}', label: plain}
providers:
  - echo
  - {id: 'exec: sh reply.sh', label: program}
defaultTest:
  options: {prefix: '<', suffix: '>'}
tests:
  - file://suite/tests.yaml
  - {description: empty prefix, vars: {name: Bo}, options: {prefix: ''}}
  - {description: empty suffix, vars: {name: Bo}, options: {prefix: '(', suffix: ''}}
