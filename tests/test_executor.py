import os

from distributed import Client, LocalCluster
from jobs import echo_job


def test_a_dask_cluster_finishes_every_row_though_a_worker_dies(tmp_path):
    marker = tmp_path / "died"

    def model(request):
        if request.case["id"] == "c20" and not marker.exists():
            marker.write_text(str(os.getpid()))
            os._exit(1)
        return f"{request.text} {os.getpid()}"

    def scorer(output, case):
        return output.startswith(case["input"]) and os.getpid() != here

    here = os.getpid()
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(**options) as cluster, Client(cluster) as client:
        df = echo_job(40, model, scorers=scorer).run(executor=client.get_executor()).df
    workers = {output.split()[-1] for output in df["output"]}
    assert df["passed"].sum() == 40 and str(here) not in workers
    assert workers - {marker.read_text()}
