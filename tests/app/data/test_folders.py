"""A folder with a file or a subfolder for each class, of tables or of WAV files."""

import wave

import numpy as np
import pytest
from scipy.io import wavfile

import mark1
from mark1 import InputError
from mark1.data import load, load_like


def folder_of(path, files):
    for name, content in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, str):
            (path / name).write_text(content)
        else:
            wavfile.write(path / name, *content)
    return path


def labels_of(data):
    return [data.classes[number] for number in data.labels]


def test_a_file_is_labelled_by_its_subfolder_or_else_by_its_name(tmp_path):
    files = {"idle.1.csv": "1,2\n3,4\n", "idle.2.txt": "5 6\n", "worn/monday/a.csv": "7;8\n9;1\n"}
    litter = {".DS_Store": "\0", "worn/._a.csv": "\0", "README.txt": "Fans", "fan.jpg": "\0"}
    data = load(folder_of(tmp_path, files | litter))
    assert data.features.tolist() == [[1, 2], [3, 4], [5, 6], [7, 8], [9, 1]]
    assert labels_of(data) == ["idle"] * 3 + ["worn"] * 2
    assert data.recordings.tolist() == [0, 0, 1, 2, 2]
    assert data.notes == ("read no data from 'README.txt', 'fan.jpg'",)


def test_columns_are_matched_by_name_and_categories_joined(tmp_path):
    files = {"a.csv": "x,hue\n1,red\n2,red\n3,blue\n", "b.csv": "Hue,x\ngreen,4\nred,5\nred,6\n"}
    data = load(folder_of(tmp_path, files))
    assert data.columns == ("x", "hue=blue", "hue=green", "hue=red")
    assert data.features[2:5].tolist() == [[3, 1, 0, 0], [4, 0, 1, 0], [5, 0, 0, 1]]


@pytest.mark.parametrize(("name", "options"), [("label", {}), ("mode", {"label": "mode"})])
def test_logs_keep_their_own_labels(tmp_path, name, options):
    files = {"mon.csv": f"{name},x\non,1\noff,2\n", "tue.csv": f"{name},x\noff,3\n"}
    data = load(folder_of(tmp_path, files), **options)
    assert labels_of(data) == ["on", "off", "off"]
    assert labels_of(load_like(tmp_path, data.layout, need_labels=True)) == labels_of(data)


@pytest.mark.parametrize("copies", [("idle", "worn"), (0, 1)])
def test_a_column_that_repeats_the_files_label_is_no_feature(tmp_path, copies):
    idle, worn = (f"x,z,mode\n1,2,{copy}\n3,5,{copy}\n" for copy in copies)
    assert load(folder_of(tmp_path, {"idle.csv": idle, "worn.csv": worn})).columns == ("x", "z")


def test_a_model_from_a_folder_answers_a_folder_or_one_file(tmp_path):
    folder = folder_of(tmp_path / "fan", {"idle.csv": "1 2\n2 1\n", "run.csv": "8 9\n9 7\n"})
    assert mark1.train(folder, test=folder, out=tmp_path / "m.json").test_accuracy == 1
    assert mark1.predict(tmp_path / "m.json", folder) == ["idle", "idle", "run", "run"]
    assert mark1.predict(tmp_path / "m.json", folder / "run.csv") == ["run", "run"]
    with pytest.raises(InputError, match="this command reads it"):
        mark1.train(folder, out=folder / "run.csv")


def test_wav_files_of_any_depth_come_to_one_scale(tmp_path):
    values = np.array([[256, -512], [-32768, 1024]])
    files = {
        "a.wav": (8000, values.astype(np.int16)),
        "b.WAV": (8000, (values // 256 + 128).astype(np.uint8)),
        "c.wav": (8000, (values << 16).astype(np.int32)),
        "d.wav": (8000, (values / 32768).astype(np.float32)),
    }
    assert load(folder_of(tmp_path, files)).features.tolist() == values.tolist() * 4


def test_a_24_bit_file_gives_the_converters_own_numbers(tmp_path):
    for name in "ab":
        with wave.open(str(tmp_path / f"{name}.wav"), "wb") as file:
            file.setparams((1, 3, 8000, 0, "NONE", ""))
            file.writeframes(b"".join(n.to_bytes(3, "little", signed=True) for n in (1, -70_000)))
    assert load(tmp_path).features.ravel().tolist() == [1, -70_000] * 2


SOUND = np.arange(4, dtype=np.int16)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"fan.jpg": ""}, "no tables or WAV files, only 'fan.jpg'"),
        ({"a.1.csv": "1,2\n", "a.2.csv": "3,4\n"}, "only one class"),
        ({"a.csv": "1,2\n", "b.csv": "1,2,3\n"}, "b.csv: it has 3 columns, but 'a.csv' has 2"),
        ({"a.csv": "x,y\n1,2\n", "b.csv": "x,z\n1,2\n"}, "b.csv: it has no column 'y'"),
        ({"a.csv": "1,2\n", "b.csv": "1,2\n3,?\n"}, "b.csv: row 2, column 2: the value is missing"),
        ({"a.csv": "1,2\n", "b.csv": ""}, "b.csv: the file is empty"),
        ({"a.wav": (8000, SOUND), "b.wav": (9000, SOUND)}, "b.wav: its sample rate is 9,000 Hz"),
        ({"a.wav": (8000, SOUND), "b.wav": (8000, SOUND[:0])}, "b.wav: the recording is empty"),
        ({"a.wav": (8000, SOUND), "b.wav": "RIFF"}, "b.wav: this is not a whole WAV file"),
        ({"a.wav": (8000, SOUND), "b.csv": "1\n"}, "both WAV files and tables"),
    ],
)
def test_a_fault_is_refused_with_its_files_name(tmp_path, files, cause):
    with pytest.raises(InputError, match=cause):
        load(folder_of(tmp_path, files))


def test_a_saved_model_refuses_another_rate_width_or_class(tmp_path):
    first = folder_of(tmp_path / "first", {"a.wav": (8000, SOUND), "b.wav": (8000, SOUND + 9)})
    folder_of(tmp_path, {"a.wav": (16_000, SOUND), "later/c.wav": (8000, SOUND)})
    mark1.train(first, out=tmp_path / "m.json")
    with pytest.raises(InputError, match="16,000 Hz, but the training data's is 8,000 Hz"):
        mark1.predict(tmp_path / "m.json", tmp_path / "a.wav")
    folder_of(tmp_path, {"stereo.wav": (8000, SOUND.reshape(2, 2))})
    with pytest.raises(InputError, match="it has 2 channels, but the model was trained on 1"):
        mark1.predict(tmp_path / "m.json", tmp_path / "stereo.wav")
    with pytest.raises(InputError, match=r"c\.wav: the model has no class 'c'"):
        mark1.train(first, test=tmp_path / "later")
