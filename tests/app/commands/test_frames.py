"""Signals in frames, through the commands and the estimator."""

import json
import tracemalloc

import numpy as np
import pytest
from scipy.io import wavfile

import mark1
from mark1 import FixedPointPerceptron, InputError
from mark1.analysis.cross_validation import Folds
from mark1.analysis.signal import looks_like_a_signal
from mark1.design.prepare import prepare
from mark1_golden import Format

FRAME = 32
PITCHES = {"high": 1.9, "low": 0.3, "middle": 0.9}


def tone(label, steps, seed=0):
    """Two channels of whole numbers, whose classes differ only in how they change."""
    random = np.random.default_rng([seed, len(label)])
    phase = np.cumsum(random.normal(PITCHES[label], 0.05, steps))
    waves = np.c_[np.sin(phase), np.cos(phase)] * 500 + random.normal(0, 30, (steps, 2))
    return waves.round().astype(np.int16)


def log(steps=400, seed=0, rounds=1):
    runs = [(name, tone(name, steps, seed + n)) for n in range(rounds) for name in PITCHES]
    return np.vstack([run for _, run in runs]), np.repeat([name for name, _ in runs], steps)


def cases(seed=0):
    """An array of (cases, channels, steps), and a label for each case."""
    signal, labels = log(12 * FRAME, seed)
    return signal.reshape(-1, FRAME, 2).transpose(0, 2, 1), labels[::FRAME]


def frames_of(job):
    return job.training.data.samples_of(job.training.data.features)[:]


@pytest.fixture
def recordings(tmp_path):
    for number, name in enumerate(PITCHES):
        (tmp_path / "takes" / name).mkdir(parents=True)
        for take, steps in enumerate([300, 200 + 16 * number]):
            wavfile.write(tmp_path / "takes" / name / f"{take}.wav", 8000, tone(name, steps, take))
    return tmp_path / "takes"


def test_a_signal_is_learned_by_hinge_from_the_converters_own_numbers():
    result = mark1.train(log(), frame=FRAME, test=log(seed=5))
    assert result.to_json()["frames"] == 3 * 24
    assert result.test_accuracy > 0.95
    assert (result.rule, result.scaling["kind"]) == ("hinge", "none")
    assert (result.job.machine.sensor_format, result.job.machine.inputs) == (Format(16), 256)


def test_fractions_are_scaled_and_learned_as_well():
    (signal, labels), (later, _) = log(), log(seed=5)
    result = mark1.train((signal / 7e5 + 3, labels), frame=FRAME, test=(later / 7e5 + 3, labels))
    assert result.test_accuracy > 0.95


def test_training_frames_span_neither_two_labels_nor_two_files(tmp_path):
    steps = np.arange(30)[:, None] % 17
    job = prepare((steps, [0] * 11 + [1] * 3 + [0] * 6 + [1] * 10), frame=6, hop=4)
    assert job.training.data.starts.tolist() == [0, 4, 14, 20, 24]
    assert job.training.data.labels.tolist() == [0, 0, 0, 1, 1]
    assert frames_of(job)[2].tolist() == [14, 15, 16, 0, 1, 2]
    for name, length in {"a.1": 7, "a.2": 9, "b": 4}.items():
        np.savetxt(tmp_path / f"{name}.csv", steps[:length])
    assert prepare(tmp_path, frame=4).training.data.starts.tolist() == [0, 2, 7, 9, 11, 16]


def test_a_saved_model_gives_a_label_for_each_frame(recordings, tmp_path):
    model = tmp_path / "model.json"
    result = mark1.train(recordings, frame=FRAME, a_units=64, out=model)
    answers = mark1.predict(model, recordings)
    assert answers == [result.classes[n] for n in result.job.training.data.labels]
    assert mark1.predict(model, recordings / "low" / "0.wav") == ["low"] * 17
    # A core is not told where a label changes, so its frames run on.
    assert len(mark1.predict(model, log())) == (1200 - FRAME) // 16 + 1
    assert mark1.train(recordings, model=model).frames == len(answers)


def test_rows_arrays_and_time_steps_give_one_model_and_one_answer(tmp_path):
    (frames, labels), (signal, step_labels) = cases(), log(12 * FRAME)
    rows = frames.transpose(0, 2, 1).reshape(len(frames), -1)
    np.savetxt(tmp_path / "rows.csv", np.c_[labels, rows], fmt="%s", delimiter=",")
    np.savetxt(tmp_path / "steps.csv", np.c_[signal, step_labels], fmt="%s", delimiter=",")
    np.savez(tmp_path / "cases.npz", X=frames, y=labels)
    results = [
        mark1.train(tmp_path / "rows.csv", channels=2, label=1, hop=FRAME),
        mark1.train(tmp_path / "cases.npz", frame=FRAME, hop=FRAME),
        mark1.train((frames, labels), channels=2, hop=FRAME),
        mark1.train(tmp_path / "steps.csv", frame=FRAME, hop=FRAME),
    ]
    for result in results:
        assert result.model.machine == results[0].model.machine
        for data in frames, rows, signal, tmp_path / "steps.csv", tmp_path / "cases.npz":
            assert mark1.predict(result.model, data) == labels.tolist()


def test_adapt_learns_only_from_frames_with_one_label_throughout():
    model = mark1.train(log(), frame=FRAME).model
    result = mark1.adapt(model, log(seed=3), test=log(seed=4))
    assert (result.rows, result.labelled, result.learned) == (74, 72, 72)
    assert min(result.accuracy, result.test_accuracy) > 0.95


def test_the_estimator_takes_cases_or_time_steps():
    (frames, labels), (later, later_labels) = cases(), cases(seed=5)
    estimator = FixedPointPerceptron(frame=FRAME).fit(frames, labels)
    assert estimator.model_.machine == mark1.train((frames, labels), frame=FRAME).model.machine
    assert estimator.decision_function(later).shape == (36, 3)
    assert estimator.partial_fit(later, later_labels).score(later, later_labels) == 1
    assert len(estimator.predict(log()[0])) == 74
    assert FixedPointPerceptron(frame=FRAME).fit(*log()).score(*log(seed=5)) > 0.95


def test_no_fold_learns_a_time_step_that_it_holds_out():
    data = prepare(log(), frame=FRAME, hop=3).training.data
    for split in Folds.of(data, 0).splits:
        learned, held_out = (set((data.starts[rows, None] + range(FRAME)).flat) for rows in split)
        assert learned.isdisjoint(held_out)
        assert len(learned) > len(held_out)


def test_folds_hold_out_whole_files_where_a_class_has_several(recordings):
    data = prepare(recordings, frame=FRAME).training.data
    for learned, held_out in Folds.of(data, 0).splits:
        assert set(data.recordings[learned]).isdisjoint(data.recordings[held_out])


def test_size_scores_held_out_frames():
    sweep = mark1.size(log(), frame=FRAME, a_units=16, weight_bits=16)
    assert (sweep.scored_on, sweep.smallest.input_bits < 16) == ("folds", True)
    assert sweep.reference.accuracy > 0.95


@pytest.mark.signoff
def test_tune_tries_several_numbers_of_units():
    tuning = mark1.tune(log(), frame=FRAME)
    assert {trial.params["a_units"] for trial in tuning.trials} == {32, 64, 128, 256, 512}
    assert f"--frame {FRAME}" in tuning.command
    assert tuning.best.accuracy > 0.95


def test_overlapping_frames_are_not_copied():
    data = log(8000)
    mark1.train(data, frame=64, a_units=8)  # compiles the loops
    tracemalloc.start()
    frames = mark1.train(data, frame=1024, hop=1, a_units=8, epochs=1).frames
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < frames * 1024 * data[0][0].nbytes / 4


def test_a_raw_signal_gets_the_advice_to_take_frames():
    advice = mark1.train(log()).advice
    length = int(advice.partition("With --frame ")[2].partition(",")[0])
    assert mark1.train(log(), frame=length, test=log(seed=5)).test_accuracy > 0.9


def test_a_table_that_is_sorted_by_class_is_no_signal():
    labels = np.repeat([0, 1, 2], 400)
    rows = np.random.default_rng(0).normal(labels[:, None], 1 + labels[:, None], (1200, 4))
    assert not looks_like_a_signal(prepare((rows, labels)).training.data)


def test_the_report_draws_each_channel_of_each_class(tmp_path):
    mark1.train(log(), frame=FRAME, report=tmp_path / "report.html")
    gallery = (tmp_path / "report.html").read_text().partition('class="strip signals"')[2]
    assert gallery.partition("</figure>")[0].count("<path") == 3 * 2


@pytest.mark.parametrize(
    ("data", "options", "cause"),
    [
        (log(), {"frame": 500}, "longest stretch of one file and label has 400"),
        ((log()[0][:420], log()[1][:420]), {"frame": 32}, "class 'low' never lasts"),
        (log(), {"frame": 8, "hop": 9}, "--hop must be at most"),
        (log(), {"hop": 9}, "--hop needs --frame"),
        (log(), {"frame": 8, "tables": 4}, "--tables cannot go with --frame"),
        (cases(), {"frame": 16}, r"need an array of \(cases, 2, 16\), not \(36, 2, 32\)"),
        ((np.ones((4, 13)), [0, 0, 1, 1]), {"channels": 3}, "has 12 values, but a row has 13"),
    ],
)
def test_frames_that_cannot_be_cut_are_refused(data, options, cause):
    with pytest.raises(InputError, match=cause):
        mark1.train(data, **options)


def test_tables_whose_times_show_two_sample_rates_are_refused(tmp_path):
    for name, period in {"low": 10, "high": 20}.items():
        rows = np.c_[period * np.arange(99), tone(name, 99)]
        np.savetxt(tmp_path / f"{name}.csv", rows, "%d", ",", header="time_ms,x,y", comments="")
    with pytest.raises(InputError, match=r"by 10 a row in 'low\.csv', and by 20 in 'high\.csv'"):
        mark1.train(tmp_path, frame=FRAME)


def timed_log(path, period, resolution=1):
    signal, labels = log(99)
    times = period * np.arange(len(labels)) // resolution * resolution
    rows = np.c_[times, signal, labels]
    np.savetxt(path, rows, "%s", ",", header="time_ms,x,y,label", comments="")
    return path


def test_a_model_refuses_a_table_at_another_sample_rate(tmp_path):
    mark1.train(timed_log(tmp_path / "a.csv", 10), frame=FRAME, a_units=8, out=tmp_path / "m.json")
    coarse = timed_log(tmp_path / "b.csv", 10, resolution=50)
    assert mark1.predict(tmp_path / "m.json", coarse) == mark1.predict(tmp_path / "m.json", log(99))
    with pytest.raises(
        InputError, match=r"by 10 a row in the training data, and by 20 in 'c\.csv'"
    ):
        mark1.predict(tmp_path / "m.json", timed_log(tmp_path / "c.csv", 20))


@pytest.mark.parametrize("time", ["12:00:01", "2024-03-01T12:00:01", ""])
def test_later_times_that_are_not_numbers_are_ignored(tmp_path, time):
    first = timed_log(tmp_path / "a.csv", 10)
    model = mark1.train(first, frame=FRAME, a_units=8).model
    header, *rows = first.read_text().splitlines()
    later = tmp_path / "b.csv"
    later.write_text("\n".join([header, *(f"{time},{row.partition(',')[2]}" for row in rows)]))
    assert mark1.predict(model, later) == mark1.predict(model, first)


def test_no_frame_spans_a_row_that_was_left_out(tmp_path):
    steps, labels = np.arange(24.0) % 7, [0] * 12 + [1] * 12
    steps[5] = steps[12 + 7] = np.nan
    np.savetxt(tmp_path / "log.csv", np.c_[steps, labels], delimiter=",")
    (tmp_path / "takes").mkdir()
    for name, take in zip("ab", np.split(steps, 2), strict=True):
        np.savetxt(tmp_path / "takes" / f"{name}.csv", take)
    for data in (steps[:, None], labels), tmp_path / "log.csv", tmp_path / "takes":
        job = prepare(data, frame=4, skip_missing=True)
        assert job.training.data.starts.tolist() == [0, 5, 7, 11, 13, 18]


@pytest.mark.parametrize("damage", [{"length": 16}, {"hop": 0}, {"channels": 1}])
def test_a_model_whose_framing_is_damaged_is_refused(tmp_path, damage):
    path = tmp_path / "model.json"
    mark1.train(log(), frame=FRAME, a_units=8, out=path)
    stored = json.loads(path.read_text())
    stored["layout"]["framing"] |= damage
    path.write_text(json.dumps(stored))
    with pytest.raises(InputError, match="is damaged"):
        mark1.predict(path, log())
