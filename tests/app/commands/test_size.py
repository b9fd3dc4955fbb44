import mark1


def test_every_trial_is_what_train_gives_with_its_formats():
    sweep = mark1.size("wine", epochs=3)
    for trial in sweep.trials:
        names = ("input_bits", "input_frac", "weight_bits", "weight_frac")
        result = mark1.train("wine", epochs=3, **{name: getattr(trial, name) for name in names})
        assert (result.train_accuracy, result.saturations) == (trial.accuracy, trial.saturations)
    assert any(trial.saturations for trial in sweep.trials)
    assert sweep.smallest.accuracy >= sweep.reference.accuracy - 0.01
    assert sweep.smallest.weight_bits < sweep.reference.weight_bits


def test_the_smallest_format_is_named_as_options(cli):
    last_line = cli("size watermelon --input-bits 7").stdout.splitlines()[-1]
    assert last_line.endswith("--input-bits 7 --input-frac 0 --weight-bits 8 --weight-frac 0")
