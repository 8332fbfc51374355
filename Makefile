# uv installs everything else, except the Node.js that lints the report's script.
# Where uv is missing, it goes into .tools/.
UV := $(shell command -v uv 2>/dev/null || echo .tools/bin/uv)
RUN := $(UV) run --locked --all-extras --no-extra agent

.PHONY: demo guide live test test-all test-firefox test-newest-sdks test-frameworks lint

demo: $(UV)
	$(UV) run --locked --no-dev --extra local claude-evals demo

guide: $(UV)
	$(RUN) jupyter lab nbs/guide.ipynb

# Spends real money, under $0.50, and asks first.
live: $(UV)
	$(UV) run --locked --no-dev python scripts/live.py

test: $(UV)
	$(RUN) python scripts/test.py

# Every check, with the slow tests: simulations, real local models, kernels and JupyterLab.
test-all: $(UV)
	$(RUN) python scripts/test.py all
	$(MAKE) test-firefox test-frameworks

# The report's tests again, in the Firefox that is installed (apt install firefox-esr).
# Playwright 1.66 sends a command that Firefox 153 does not know, so this uses an older one.
test-firefox: $(UV)
	TEST_BROWSER=firefox $(RUN) --with "playwright==1.60.*" python -m pytest -q tests/views/report

# The same checks, with the newest SDKs that pyproject.toml allows. This rewrites uv.lock.
test-newest-sdks: $(UV)
	$(UV) lock --upgrade-package anthropic --upgrade-package openai --upgrade-package voyageai
	$(RUN) python scripts/test.py all

# The real Agent SDK and frameworks, in an environment of their own. It needs Linux.
test-frameworks: $(UV)
	$(UV) run --no-project --isolated --with-editable ".[agent]" \
		--with-requirements tests/frameworks/requirements.txt python scripts/frameworks.py

lint: $(UV)
	$(RUN) python scripts/test.py lint

.tools/bin/uv:
	python3 -m venv .tools
	.tools/bin/pip install --quiet uv
