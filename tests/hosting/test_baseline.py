from tests.site import Site


def test_the_benchmarks_baseline_still_loads(tmp_path):
    bare = Site(tmp_path, DJANGO_SETTINGS_MODULE="tests.benchmarks.baseline.settings")
    assert "no issues" in bare.run("check").stdout
    assert "--bind" in bare.run("serve", "--help").stdout
