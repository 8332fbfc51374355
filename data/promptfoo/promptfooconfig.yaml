description: Which prompt and temperature sort support tickets best?

prompts:
  - {id: 'prompts.py:simple_classify', label: simple}
  - {id: 'prompts.py:rag_classify', label: rag}
  - {id: 'prompts.py:rag_chain_of_thought_classify', label: rag+cot}

providers:
  - id: anthropic:messages:claude-haiku-4-5
    label: 'Haiku: T-0.0'
    config: {max_tokens: 512, temperature: 0}
  - id: anthropic:messages:claude-haiku-4-5
    label: 'Haiku: T-0.2'
    config: {max_tokens: 512, temperature: 0.2}
  - id: anthropic:messages:claude-haiku-4-5
    label: 'Haiku: T-0.4'
    config: {max_tokens: 512, temperature: 0.4}
  - id: anthropic:messages:claude-haiku-4-5
    label: 'Haiku: T-0.6'
    config: {max_tokens: 512, temperature: 0.6}
  - id: anthropic:messages:claude-haiku-4-5
    label: 'Haiku: T-0.8'
    config: {max_tokens: 512, temperature: 0.8}

tests: dataset.csv

defaultTest:
  options:
    transform: file://transform.py
  assert:
    - type: icontains-any
      value:
        - Billing Inquiries
        - Policy Administration
        - Claims Assistance
        - Coverage Explanations
        - Quotes and Proposals
        - Account Management
        - Billing Disputes
        - Claims Disputes
        - Policy Comparisons
        - General Inquiries

outputPath: results.csv
