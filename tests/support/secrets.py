"""The package remembers secrets for as long as the process lasts, so tests must clear them."""

from claude_evals.core import redaction


def forget_secrets():
    """Forget every secret, as a new process would."""
    redaction._hidden_in_messages.clear()
    redaction._hidden_everywhere.clear()
    redaction._hidden_in_places.clear()
    redaction._remember_variables.cache_clear()
