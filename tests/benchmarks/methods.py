"""Times each learner and decomposer, from text to predictions, beside its scikit-learn twin.

Both sides use words. Each is timed inside a warm process, so imports are not counted.
"""

import argparse
import time
import tracemalloc
import warnings

from harness import print_header, print_machine, print_row, read, task_folder
from sklearn import multiclass, naive_bayes, neighbors, svm
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.pipeline import make_pipeline

import awacate


def knn(metric):
    twin = neighbors.KNeighborsClassifier(40, metric=metric, n_jobs=-1)
    return {"learner": {"use": "knn", "metric": metric, "vote": "1"}}, twin


def bayes(model, twin):
    return {"learner": {"use": "naive-bayes", "model": model}}, twin


TWINS = {
    "svm": ({}, svm.LinearSVC()),
    "naive-bayes multinomial": bayes("multinomial", naive_bayes.MultinomialNB()),
    "naive-bayes bernoulli": bayes("bernoulli", naive_bayes.BernoulliNB()),
    "naive-bayes complement": bayes("complement", naive_bayes.ComplementNB()),
    **{f"knn {metric}": knn(metric) for metric in ("euclidean", "cosine", "manhattan")},
    # NearestCentroid makes the rows dense, which would take 26 GB, so it gets a few terms only.
    "rocchio": ({"learner": "rocchio"}, neighbors.NearestCentroid()),
    "kernel-svm": ({"learner": "kernel-svm"}, svm.SVC()),
    "one-to-all": ({"decomposer": "one-to-all"}, multiclass.OneVsRestClassifier(svm.LinearSVC())),
    "pairwise": ({"decomposer": "pairwise"}, multiclass.OneVsOneClassifier(svm.LinearSVC())),
    "ecoc": ({"decomposer": "ecoc"}, multiclass.OutputCodeClassifier(svm.LinearSVC(), code_size=9)),
    # scikit-learn has no profiles. Naive Bayes is the nearest thing, and its fastest.
    **{
        f"profile {distance}": (
            {"learner": {"use": "profile", "distance": distance}},
            naive_bayes.MultinomialNB(),
        )
        for distance in ("beesley", "cavnar-trenkle", "kullback-leibler", "chi2", "presence")
    },
}


def timed(work, truth):
    start = time.perf_counter()
    labels = work()
    seconds = time.perf_counter() - start
    return seconds, 100 * sum(a == b for a, b in zip(labels, truth, strict=True)) / len(truth)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--task", default="masakha10")
    parser.add_argument("--methods", nargs="+", default=list(TWINS))
    arguments = parser.parse_args()
    train, test = (read(task_folder(arguments.task) / f"{s}.jsonl") for s in ("train", "test"))
    (texts, labels), (new, truth) = (
        ([d["text"] for d in part], [d["labels"][0] for d in part]) for part in (train, test)
    )
    warnings.simplefilter("ignore")
    print_machine()
    print_header("Method", "Awacate s", "scikit-learn s", "Times as fast", "Accuracy", "Theirs")
    for name in arguments.methods:
        settings, twin = TWINS[name]
        system = awacate.CategorisationSystem.from_config("fast", settings)
        system.train(texts[::50], labels[::50]).classify(new[:5])
        counts = system.settings.stages.learner.takes == "counts"
        weights = TfidfVectorizer(
            sublinear_tf=True, max_features=2000 if name == "rocchio" else None
        )
        pipeline = make_pipeline(CountVectorizer() if counts else weights, twin)

        def ours(system=system):
            return [next(iter(p.labels), None) for p in system.train(texts, labels).classify(new)]

        seconds, accuracy = timed(ours, truth)
        theirs = timed(lambda pipeline=pipeline: pipeline.fit(texts, labels).predict(new), truth)
        print_row(
            name,
            seconds,
            theirs[0],
            f"{theirs[0] / seconds:.1f}",
            f"{accuracy:.1f}",
            f"{theirs[1]:.1f}",
        )

    model = awacate.CategorisationSystem.from_config("fast", "learner=knn").train(texts, labels)
    for count in len(new) // 4, len(new):
        tracemalloc.start()
        model.classify(new[:count])
        peak = tracemalloc.get_traced_memory()[1] / 1e6
        print(f"\nknn, {count:,} documents: {peak:.0f} MB of arrays at the peak")
        tracemalloc.stop()


if __name__ == "__main__":
    main()
