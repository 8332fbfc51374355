"""Interrupt a run at a chosen moment, as Ctrl-C would."""

import asyncio
import warnings
from contextlib import suppress


def run_until(condition, experiment, **options):
    """Return the results of a run that is interrupted as soon as `condition()` holds, if it ever does."""

    async def run():
        task = asyncio.create_task(experiment.arun(progress=False, **options))
        while not (task.done() or condition()):
            await asyncio.sleep(0.002)
        task.cancel()
        with suppress(asyncio.CancelledError):
            await task

    with warnings.catch_warnings(action="ignore"):
        asyncio.run(run())
    return experiment.results
