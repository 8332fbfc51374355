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
      - judging.ipynb
      - applications.ipynb
      - logs.ipynb
      - improving.ipynb
      - changing_model.ipynb
      - ci.ipynb
      - promptfoo.ipynb
      - section: Look up
        contents:
          - running.ipynb
          - cookbook_results.ipynb
          - benchmark.ipynb
          - reference.ipynb
      - section: Source
        contents: api/**/*.ipynb
