import zipfile
from fractions import Fraction

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.ensemble import BaggingClassifier, StackingClassifier
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, MultiLabelBinarizer
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import check_get_params_invariance, check_set_params

import awacate
from awacate.testing import check_learner
from awacate_sklearn import AwacateClassifier, Sklearn, storage

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")


@pytest.mark.parametrize(
    "learner",
    [
        Sklearn(),
        Sklearn(estimator="sklearn.svm.LinearSVC"),
        Sklearn(estimator="DecisionTreeClassifier"),
        Sklearn(estimator="MLPClassifier", params={"hidden_layer_sizes": [16], "solver": "lbfgs"}),
        Sklearn(estimator="GaussianNB"),
        Sklearn(estimator="KNeighborsClassifier"),
        Sklearn(estimator="MultinomialNB", counts=True),
        Sklearn.of(BaggingClassifier(DecisionTreeClassifier(max_depth=None), n_estimators=3)),
    ],
    ids=lambda learner: learner.estimator,
)
def test_classifiers_keep_to_the_interface(learner):
    check_learner(learner)


@pytest.mark.parametrize(
    "name", ["os.system", "subprocess.Popen", "evil.SVC", "Pipeline", "SVM", ""]
)
def test_a_config_can_name_only_scikit_learns_classifiers(name):
    for options in (
        {"estimator": name},
        {"estimator": "BaggingClassifier", "params": {"estimator": {"estimator": name}}},
    ):
        with pytest.raises(awacate.ConfigError, match="not one of scikit-learn's classifiers"):
            Sklearn(**options)


def test_wrong_parameters_are_named(news):
    with pytest.raises(awacate.ConfigError, match="depht"):
        Sklearn(estimator="DecisionTreeClassifier", params={"depht": 3})
    with pytest.raises(awacate.ConfigError, match="'C' parameter"):
        awacate.CategorisationSystem(learner=Sklearn(params={"C": -1})).train(news)


def test_an_untrusted_type_is_never_rebuilt():
    stored = storage.dump(Fraction(1, 2))
    with pytest.raises(awacate.PluginError, match=r"not trusted: fractions\.Fraction"):
        storage.load(stored, Sklearn.trusted)


def test_the_model_file_names_the_package(news, tmp_path):
    awacate.CategorisationSystem.from_config("fast", "learner=sklearn").train(news).save(
        tmp_path / "m"
    )
    with zipfile.ZipFile(tmp_path / "m") as archive:
        assert b'"use": "awacate-sklearn:sklearn"' in archive.read("manifest.json")


def test_the_estimator_works_in_a_pipeline_and_a_grid(news):
    texts, y = (
        [d.text for d in news],
        [{"sport": 0, "weather": 1}.get(d.labels[0], 2) for d in news],
    )
    upper = FunctionTransformer(lambda texts: [text.upper() for text in texts])
    grid = {"awacateclassifier__max_terms": [3, 5000], "awacateclassifier__learner__c": [1, 2]}
    search = GridSearchCV(
        make_pipeline(upper, AwacateClassifier("fast")), grid, cv=3, error_score="raise"
    ).fit(texts, y)
    assert search.best_params_["awacateclassifier__max_terms"] == 5000
    assert search.predict(texts).tolist() == y
    assert search.decision_function(texts).argmax(axis=1).tolist() == y


def test_the_estimator_gives_probabilities_and_always_a_class(news):
    texts, y = np.array([d.text for d in news]), np.array([d.labels == ("sport",) for d in news])
    bayes = clone(
        AwacateClassifier("fast").set_params(learner__alpha=0.1, learner__use="naive-bayes")
    )
    assert cross_val_score(bayes, texts, y, scoring="roc_auc", error_score="raise").mean() > 0.9
    assert bayes.fit(texts[:, None], y).predict([""]).tolist() == [False]
    assert bayes.predict_proba([""]).tolist() == [[0.5, 0.5]]
    assert not hasattr(AwacateClassifier("fast").fit(texts, y), "predict_proba")


def test_the_estimator_takes_many_labels(multi_news):
    texts, y = (
        [d.text for d in multi_news],
        MultiLabelBinarizer().fit_transform(d.labels for d in multi_news),
    )
    assert AwacateClassifier("fast").fit(texts, y).score(texts, y) > 0.9


@pytest.mark.parametrize("many", [False, True])
@pytest.mark.parametrize(
    ("settings", "method"),
    [
        ({}, "decision_function"),
        ({"learner": "naive-bayes"}, "predict_proba"),
        ({"decision": "calibrated"}, "predict_proba"),
    ],
)
def test_the_estimator_can_be_stacked(news, settings, method, many):
    texts, y = [d.text for d in news], np.array([d.labels[0] for d in news])
    if many:
        y = np.column_stack([y == "sport", y == "weather", y != "science"])
    members = [("awacate", AwacateClassifier("fast", settings))]
    folds = KFold(2, shuffle=True, random_state=0) if many else 2
    stack = StackingClassifier(members, RidgeClassifier(), cv=folds).fit(texts, y)
    assert stack.stack_method_ == [method]
    assert stack.score(texts, y) > 0.9
    if many:
        (fitted,) = stack.estimators_
        assert np.mean((fitted.decision_function(texts) > 0) == y) > 0.95
        if method == "predict_proba":
            assert np.mean(abs(fitted.predict_proba(texts) - y) < 0.5) > 0.95


def test_a_setting_is_a_parameter_like_any_other():
    given = {"seed": 3}
    estimator = AwacateClassifier("fast", given).set_params(learner__c=2)
    assert clone(estimator).get_params().items() >= {"learner__c": 2, "seed": 3}.items()
    assert given == {"seed": 3}
    check_get_params_invariance("AwacateClassifier", estimator)
    check_set_params("AwacateClassifier", estimator)


def test_a_target_for_regression_is_refused():
    with pytest.raises(ValueError, match="continuous"):
        AwacateClassifier("fast").fit(["goal", "rain"], [0.5, 1.7])
