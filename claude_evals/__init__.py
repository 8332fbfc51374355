"""Which Claude prompt should I ship, how sure can I be, and what will it cost?

This runs as it stands. With ANTHROPIC_API_KEY set, give models="claude-haiku-4-5" instead.

    import claude_evals as ce

    experiment = ce.Experiment(
        cases=[{"question": "2 + 2", "answer": "4"}, {"question": "3 * 3", "answer": "9"}],
        prompts={"bare": "{{question}}", "strict": "{{question}}. Reply with the number alone."},
        models=lambda request: "4" if "alone" in request.text else "It is 4.",
        scorers=ce.scorers.equals("{{answer}}"),
    )
    print(experiment.estimate())  # calls and dollars, before spending
    results = experiment.run()
    print(results)  # the leaderboard and the verdict
    print(results.show(only="failed"))  # whole cases, side by side
    results.report("report.html")
"""

import lazy_loader

__version__ = "0.1.0"

# Each name is imported on first use. The names and their modules are listed in __init__.pyi.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
