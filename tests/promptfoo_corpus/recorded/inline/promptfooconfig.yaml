prompts:
- '{{text}}'
providers:
- echo
tests:
- description: length passes
  vars:
    text: Billing
  assert:
  - type: javascript
    value: output.length < 30
- description: length fails
  vars:
    text: Billing
  assert:
  - type: javascript
    value: output.length > 30
- description: length in UTF-16 units
  vars:
    text: 😀退
  assert:
  - type: javascript
    value: output.length === 3
- description: includes
  vars:
    text: Refund sent
  assert:
  - type: javascript
    value: output.toLowerCase().includes('refund')
- description: final semicolon
  vars:
    text: Billing
  assert:
  - type: javascript
    value: output === 'Billing';
- description: final newline
  vars:
    text: Billing
  assert:
  - type: javascript
    value: |
      output === 'Billing'
- description: regex with flag
  vars:
    text: ORDER 1234
  assert:
  - type: javascript
    value: /order \d{4}$/i.test(output)
- description: lookbehind and named group
  vars:
    text: 'total: $12'
  assert:
  - type: javascript
    value: output.match(/(?<=\$)(?<n>\d+)/).groups.n === '12'
- description: unicode property
  vars:
    text: 退款
  assert:
  - type: javascript
    value: /^\p{Script=Han}+$/u.test(output)
- description: match gives an array
  vars:
    text: abc
  assert:
  - type: javascript
    value: output.match(/b/)
- description: match gives null
  vars:
    text: abc
  assert:
  - type: javascript
    value: output.match(/z/)
- description: word count
  vars:
    text: one two  three
  assert:
  - type: javascript
    value: output.split(/\s+/).length === 3
- description: number
  vars:
    text: abc
  assert:
  - type: javascript
    value: output.length / 10
- description: zero
  vars:
    text: abc
  assert:
  - type: javascript
    value: '0'
- description: negative
  vars:
    text: abc
  assert:
  - type: javascript
    value: '-1'
- description: above one
  vars:
    text: abc
  assert:
  - type: javascript
    value: output.length
- description: number under threshold
  vars:
    text: abc
  assert:
  - type: javascript
    value: '0.4'
    threshold: 0.5
- description: number at threshold
  vars:
    text: abc
  assert:
  - type: javascript
    value: '0.5'
    threshold: 0.5
- description: zero at threshold zero
  vars:
    text: abc
  assert:
  - type: javascript
    value: '0'
    threshold: 0
- description: bool ignores threshold
  vars:
    text: abc
  assert:
  - type: javascript
    value: 'true'
    threshold: 2
- description: not a number
  vars:
    text: abc
  assert:
  - type: javascript
    value: Number(output)
- description: infinity
  vars:
    text: abc
  assert:
  - type: javascript
    value: 1 / 0
- description: string true
  vars:
    text: abc
  assert:
  - type: javascript
    value: "'true'"
- description: numeric string
  vars:
    text: '0.7'
  assert:
  - type: javascript
    value: output
- description: undefined
  vars:
    text: abc
  assert:
  - type: javascript
    value: output.missing
- description: object
  vars:
    text: abc
  assert:
  - type: javascript
    value: "({pass: true, score: 0.6, reason: 'Fine'})"
- description: object without brackets
  vars:
    text: abc
  assert:
  - type: javascript
    value: "{pass: false, score: 0.2, reason: 'Short'}"
- description: object under threshold
  vars:
    text: abc
  assert:
  - type: javascript
    value: "({pass: true, score: 0.3, reason: 'Fine'})"
    threshold: 0.5
- description: object without score
  vars:
    text: abc
  assert:
  - type: javascript
    value: "({pass: true, reason: 'Fine'})"
- description: object without reason
  vars:
    text: abc
  assert:
  - type: javascript
    value: '({pass: true, score: 1})'
- description: object whose pass is text
  vars:
    text: abc
  assert:
  - type: javascript
    value: "({pass: output, score: 1, reason: 'Fine'})"
- description: named scores
  vars:
    text: abc
  assert:
  - type: javascript
    value: "({pass: true, score: 1, reason: 'Fine', namedScores: {style: 0.25}})"
- description: metric
  vars:
    text: abc
  assert:
  - type: javascript
    value: '0.75'
    metric: brevity
- description: parse
  vars:
    text: '{"team": "Billing", "urgent": true, "tags": ["card", "refund"], "amount": 12.5}'
  assert:
  - type: javascript
    value: JSON.parse(output).team === 'Billing'
- description: parse throws
  vars:
    text: Billing
  assert:
  - type: javascript
    value: JSON.parse(output).team === 'Billing'
- description: optional chaining
  vars:
    text: '{"team": "Billing", "urgent": true, "tags": ["card", "refund"], "amount": 12.5}'
  assert:
  - type: javascript
    value: (JSON.parse(output).customer?.name ?? 'none') === 'none'
- description: every
  vars:
    text: '{"team": "Billing", "urgent": true, "tags": ["card", "refund"], "amount": 12.5}'
  assert:
  - type: javascript
    value: JSON.parse(output).tags.every(tag => tag.length > 3)
- description: declaration on one line
  vars:
    text: '{"team": "Billing", "urgent": true, "tags": ["card", "refund"], "amount": 12.5}'
  assert:
  - type: javascript
    value: const found = JSON.parse(output); found.urgent && found.amount > 10
- description: two declarations
  vars:
    text: '{"team": "Billing", "urgent": true, "tags": ["card", "refund"], "amount": 12.5}'
  assert:
  - type: javascript
    value: const found = JSON.parse(output); let n = found.tags.length; n === 2;
- description: semicolon in a string
  vars:
    text: a;b
  assert:
  - type: javascript
    value: const parts = output.split(';'); parts.join(';') === output
- description: declaration and return
  vars:
    text: abc
  assert:
  - type: javascript
    value: const n = output.length; return n === 3
- description: return on one line
  vars:
    text: abc
  assert:
  - type: javascript
    value: return output.length === 3
- description: body
  vars:
    text: '{"team": "Billing", "urgent": true, "tags": ["card", "refund"], "amount": 12.5}'
  assert:
  - type: javascript
    value: |
      const found = JSON.parse(output);
      if (!found.urgent) {
        return false;
      }
      return found.tags.length / 4;
- description: body with try
  vars:
    text: Billing
  assert:
  - type: javascript
    value: |
      try {
        JSON.parse(output);
        return true;
      } catch {
        return {pass: false, score: 0.1, reason: 'No JSON'};
      }
- description: body with comment and log
  vars:
    text: abc
  assert:
  - type: javascript
    value: |
      // three letters
      console.log(output);
      return output.length === 3;
- description: body without return
  vars:
    text: abc
  assert:
  - type: javascript
    value: |
      const n = output.length;
      n === 3
- description: called function
  vars:
    text: abc
  assert:
  - type: javascript
    value: (() => { const n = output.length; return n === 3; })()
- description: function that is not called
  vars:
    text: abc
  assert:
  - type: javascript
    value: (output) => output.length === 3
- description: promise
  vars:
    text: abc
  assert:
  - type: javascript
    value: Promise.resolve(output.length === 3)
- description: async function
  vars:
    text: abc
  assert:
  - type: javascript
    value: (async () => (await output) === 'abc')()
- description: rejected promise
  vars:
    text: abc
  assert:
  - type: javascript
    value: Promise.reject(new Error('No'))
- description: throws
  vars:
    text: abc
  assert:
  - type: javascript
    value: |
      if (output) throw new Error('No');
      return true;
- description: syntax error
  vars:
    text: abc
  assert:
  - type: javascript
    value: output.length >
- description: unknown name
  vars:
    text: abc
  assert:
  - type: javascript
    value: outptu.length > 0
- description: negated true
  vars:
    text: abc
  assert:
  - type: not-javascript
    value: 'true'
- description: negated false
  vars:
    text: abc
  assert:
  - type: not-javascript
    value: 'false'
- description: negated number
  vars:
    text: abc
  assert:
  - type: not-javascript
    value: '0.3'
- description: negated object
  vars:
    text: abc
  assert:
  - type: not-javascript
    value: "({pass: false, score: 0.2, reason: 'No'})"
- description: negated throw
  vars:
    text: abc
  assert:
  - type: not-javascript
    value: JSON.parse(output)
- description: throw at weight zero
  vars:
    text: abc
  assert:
  - type: javascript
    value: JSON.parse(output)
    weight: 0
- description: context vars
  vars:
    text: Hello Ada
    name: Ada
  assert:
  - type: javascript
    value: output.includes(context.vars.name)
- description: context object var
  vars:
    text: Hello Ada
    person:
      name: Ada
  assert:
  - type: javascript
    value: output.endsWith(context.vars.person.name)
- description: context prompt
  vars:
    text: abc
  assert:
  - type: javascript
    value: context.prompt === 'abc'
- description: context test
  vars:
    text: abc
  assert:
  - type: javascript
    value: context.test.description === 'context test'
- description: context config
  vars:
    text: abc
  assert:
  - type: javascript
    value: output.length <= context.config.most
    config:
      most: 3
- description: context response
  vars:
    text: abc
  assert:
  - type: javascript
    value: context.providerResponse.output === output
- description: tag in quotes
  vars:
    text: Hello Ada
    name: Ada
  assert:
  - type: javascript
    value: output.includes('{{name}}')
- description: tag in backticks
  vars:
    text: Hello 李雷
    name: 李雷
  assert:
  - type: javascript
    value: output === `Hello {{name}}`
- description: tag with a quote
  vars:
    text: Hello O'Brien
    name: O'Brien
  assert:
  - type: javascript
    value: output.includes('{{name}}')
- description: tag as a number
  vars:
    text: abc
    most: 3
  assert:
  - type: javascript
    value: output.length <= {{most}}
- description: tag in a pattern
  vars:
    text: a dog
    pets: cat|dog
  assert:
  - type: javascript
    value: /^a ({{pets}})$/.test(output)
- description: dumped tag
  vars:
    text: abc
    limits:
      most: 3
  assert:
  - type: javascript
    value: '{{ limits | dump }}.most === 3'
- description: tag as the code
  vars:
    text: abc
    check: output.length === 3
  assert:
  - type: javascript
    value: '{{check}}'
- description: sort and set
  vars:
    text: b a b
  assert:
  - type: javascript
    value: "[...new Set(output.split(' '))].sort().join() === 'a,b'"
- description: newer methods
  vars:
    text: a-b-c
  assert:
  - type: javascript
    value: output.replaceAll('-', '').at(-1) === 'c' && [3, 1].toSorted()[0] === 1
- description: date
  vars:
    text: '2026-03-01'
  assert:
  - type: javascript
    value: new Date(output).getUTCMonth() === 2
- description: toFixed
  vars:
    text: '2.345'
  assert:
  - type: javascript
    value: Number(output).toFixed(1) === '2.3'
- description: locale format
  vars:
    text: '1234.5'
  assert:
  - type: javascript
    value: Number(output).toLocaleString('en-US') === '1,234.5'
- description: base64
  vars:
    text: aGk=
  assert:
  - type: javascript
    value: atob(output) === 'hi'
- description: normalize
  vars:
    text: é
  assert:
  - type: javascript
    value: output.normalize('NFD').length === 2
- description: assertion transform
  vars:
    text: '{"team": "Billing", "urgent": true, "tags": ["card", "refund"], "amount": 12.5}'
  assert:
  - type: javascript
    value: output === 'Billing'
    transform: JSON.parse(output).team
- description: transform before contains
  vars:
    text: '{"team": "Billing", "urgent": true, "tags": ["card", "refund"], "amount": 12.5}'
  assert:
  - type: contains
    value: refund
    transform: JSON.parse(output).tags.join(' ')
- description: transform to a list
  vars:
    text: '{"team": "Billing", "urgent": true, "tags": ["card", "refund"], "amount": 12.5}'
  assert:
  - type: javascript
    value: output.length === 2
    transform: JSON.parse(output).tags
- description: trim
  vars:
    text: '  Billing '
  options:
    transform: output.trim()
  assert:
  - type: equals
    value: Billing
- description: to an object
  vars:
    text: '{"team": "Billing", "urgent": true, "tags": ["card", "refund"], "amount": 12.5}'
  options:
    transform: JSON.parse(output)
  assert:
  - type: javascript
    value: output.urgent === true
- description: to an object for is-json
  vars:
    text: "```json\n{\"a\": 1}\n```"
  options:
    transform: output.replace(/```(json)?/g, '')
  assert:
  - type: is-json
- description: to a number
  vars:
    text: abc
  options:
    transform: output.length
  assert:
  - type: equals
    value: '3'
- description: to false
  vars:
    text: abc
  options:
    transform: output === ''
- description: to nothing
  vars:
    text: abc
  options:
    transform: output.missing
- description: to empty text
  vars:
    text: abc
  options:
    transform: "''"
- description: transform throws
  vars:
    text: abc
  options:
    transform: JSON.parse(output)
- description: transform body
  vars:
    text: <a>Billing</a>
  options:
    transform: |
      const found = output.match(/<a>(.*)<\/a>/);
      return found ? found[1] : output;
- description: transform with vars
  vars:
    text: Hello
    name: Ada
  options:
    transform: output + ' ' + context.vars.name
- description: transform to an object literal
  vars:
    text: abc
  options:
    transform: '{text: output, size: output.length}'
- description: transform for python
  vars:
    text: '{"team": "Billing", "urgent": true, "tags": ["card", "refund"], "amount": 12.5}'
  options:
    transform: JSON.parse(output)
  assert:
  - type: python
    value: output['amount'] == 12.5
- description: postprocess
  vars:
    text: abc
  options:
    postprocess: output.toUpperCase()
- description: transformVars
  vars:
    text: abc
  options:
    transformVars: '{ ...vars, text: vars.text.toUpperCase() }'
- description: transformVars body
  vars:
    text: abc
  options:
    transformVars: |
      const size = vars.text.length;
      return { text: `${size} letters` };
- file://sheet.csv
