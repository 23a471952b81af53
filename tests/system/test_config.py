import tomllib

import pytest
import tomli_w

from awacate import CategorisationSystem, ConfigError
from awacate.learners import SVM, NaiveBayes
from awacate.system.config.sources import preset_names

from_config = CategorisationSystem.from_config


@pytest.mark.parametrize("preset", preset_names())
def test_a_printed_config_reads_back_the_same(preset):
    system = from_config(preset)
    assert from_config(tomllib.loads(tomli_w.dumps(system.config))).settings == system.settings


def test_objects_names_and_tables_are_laid_over_the_default():
    default = from_config().settings
    for learner in NaiveBayes(), "naive-bayes", {"use": "naive-bayes"}:
        settings = CategorisationSystem(learner=learner).settings
        assert settings.stages.learner == NaiveBayes()
        assert settings.stages.processor == default.stages.processor


def test_changing_use_drops_inherited_options_and_repeating_it_keeps_them():
    base = {"extends": "fast", "learner": {"use": "svm", "c": 3}}
    assert from_config(base, "learner.use=naive-bayes").settings.stages.learner == NaiveBayes()
    assert from_config(base, "learner.use=svm").settings.stages.learner == SVM(c=3, balance=0.5)


def test_set_reaches_into_lists_and_nested_tables():
    config = from_config("default", "processor.parts.2.sizes=[2, 4]", "selector=chi2").config
    assert config["processor"]["parts"][2]["sizes"] == [2, 4]
    assert config["selector"]["use"] == "chi2"
    assert from_config("default", "identifier.use=none").settings.identifier is None


def test_a_file_extends_another_and_its_paths_start_beside_it(tmp_path):
    (tmp_path / "stop.txt").write_text("said")
    (tmp_path / "a.toml").write_text(
        'extends = "fast"\n[processor]\nuse = "stems"\nstop_words = "stop.txt"'
    )
    (tmp_path / "b.toml").write_text('extends = "a.toml"\nseed = 7', encoding="utf-16")
    settings = from_config(tmp_path / "b.toml").settings
    assert (settings.seed, settings.identifier) == (7, None)
    assert settings.stages.processor.stop_words == ("said",)


def test_language_tables_are_laid_over_the_finished_stages():
    languages = {"eu": {"learner": {"c": 5}}, "Spanish": {"learner": {"use": "naive-bayes"}}}
    system = CategorisationSystem(
        topology="per-language", learner=SVM(balance=1), language=languages
    )
    assert system.settings.language["eu"].learner == SVM(c=5, balance=1)
    assert system.settings.language["es"].learner == NaiveBayes()
    assert from_config(system.config).settings == system.settings


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[learner\nuse = 'svm'", r"bad\.toml is not valid TOML.*line 1"),
        ("[processor]\nuse = 'stems'\nstemer = 'es'", r"bad\.toml: processor\.stemer.*language"),
        ("[learner]\nuse = 'svm'\nmax_epochs = 'five'", r"bad\.toml: learner\.max_epochs must be"),
        ("[lerner]\nuse = 'svm'", "Did you mean 'learner'"),
        ("topology = 'perlanguage'", "Did you mean 'per-language'"),
        ("seed = -1", "seed must be at least 0"),
        ("extends = 'fsat'", "Did you mean 'fast'"),
        ("extends = 'bad.toml'", "extends itself"),
        ("[learner]\nuse = 'none'", "no learner 'none'"),
        ("[language.eu.learner]\nuse = 'svm'", 'Set topology = "per-language"'),
        ("language = 'eu'", "must hold tables"),
    ],
)
def test_a_bad_file_gets_one_message_with_a_hint(tmp_path, text, message):
    (tmp_path / "bad.toml").write_text(text)
    with pytest.raises(ConfigError, match=message):
        from_config(tmp_path / "bad.toml")


def test_the_order_of_changes_and_a_package_name_change_nothing():
    assert from_config("fast", "learner.k=5", "learner.use=knn").settings.stages.learner.k == 5
    assert from_config("fast", "learner.use=awacate:svm").settings == from_config("fast").settings


def test_a_language_table_reaches_nested_options():
    changes = (
        "language.eu.weighting.weights.tf=max",
        "language.eu.processor.parts.0.fold_accents=true",
    )
    basque = from_config("default", "topology=per-language", *changes).settings.language["eu"]
    assert (basque.weighting.weights.tf, basque.weighting.weights.focus) == ("max", 0.5)
    assert basque.processor.parts[0].fold_accents


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("selector.reduction=0.5", r"Set selector\.use"),
        ("processor.fold_accents=true", r"under processor\.parts"),
        ("processor={use='stems', language='spansh'}", "is no language"),
    ],
)
def test_an_option_in_the_wrong_place_gets_directions(change, message):
    with pytest.raises(ConfigError, match=message):
        from_config("default", change)


def test_a_union_can_be_given_other_parts_or_one_more():
    def processor(change):
        return CategorisationSystem.from_config("default", change).settings.stages.processor

    assert processor("processor.parts=['words', 'fields']").scales == ()
    longer = processor("processor.parts.5={use='fields', names=['desk']}")
    assert (len(longer.parts), longer.parts[5].names, len(longer.scales)) == (6, ("desk",), 5)
