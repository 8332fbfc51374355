import huggingface_hub
from huggingface_hub.utils import are_progress_bars_disabled

from claude_evals.models.providers import gguf_file


def test_the_first_use_is_announced_and_only_the_weights_have_a_progress_bar(monkeypatch, tmp_path, capsys):
    downloads = {}

    def download(repository, name, revision=None):
        downloads[name] = (revision, not are_progress_bars_disabled())
        return str(tmp_path / "c0ffee" / name)

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
    monkeypatch.setattr(huggingface_hub, "cached_assets_path", lambda *names: tmp_path)
    monkeypatch.setattr(gguf_file, "_convert", lambda folder, target: target.write_bytes(b"GGUF"))
    assert gguf_file.gguf_path() == gguf_file.gguf_path() == tmp_path / "Q4_0.gguf"
    assert capsys.readouterr().err.count("This happens only once.") == 1
    assert downloads.pop("model.safetensors") == (None, True)
    assert set(downloads.values()) == {("c0ffee", False)}
