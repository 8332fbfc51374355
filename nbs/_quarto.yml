project:
  output-dir: _docs
  type: website

format:
  html:
    theme: cosmo
    toc: true
    code-overflow: wrap

website:
  title: claude_evals
  sidebar:
    style: floating
    search: true
    collapse-level: 1
    contents:
      - index.qmd
      - guide.ipynb
      - scoring.ipynb
      - running.ipynb
      - ab_testing.ipynb
      - judging.ipynb
      - rag.ipynb
      - agents.ipynb
      - frameworks.ipynb
      - improving.ipynb
      - regression.ipynb
      - logs.ipynb
      - migration.ipynb
      - promptfoo.ipynb
      - cookbook_results.ipynb
      - benchmark.ipynb
      - reference.ipynb
      - section: Source
        contents: api/**/*.ipynb
