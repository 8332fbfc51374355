"""A small suite with Chinese text and column names, which needs no language model."""

import claude_evals as ce

CHINESE_EXAMPLES = [
    {"问题": "退款" * size, "类别": name} for size, name in [(1, "短"), (2, "短"), (20, "长"), (21, "长")]
]


CHINESE_CASES = [
    {"问题": "物流" * size, "类别": "短" if size < 10 else "长"} for size in (1, 2, 3, 20, 21, 22)
]


def by_length(texts):
    return [[len(text), 10] for text in texts]


def neighbours_only(examples):
    baselines = ce.baselines(ce.VectorDB(by_length).load_data(examples))
    scorer = ce.scorers.equals("{{类别}}")
    return ce.Experiment(CHINESE_CASES, scorers=scorer, baselines=baselines).run(progress=False)
