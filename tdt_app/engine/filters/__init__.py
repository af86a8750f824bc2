"""Filters: rules that score a document for each topic. To add one, write its file and list it here."""

from tdt_app.engine.method import Method
from tdt_app.language import tr

_BAYES = "filters.naive_bayes.NaiveBayesFilter"

FILTERS = {
    "auto": Method(
        "filters.auto.AutoFilter", lambda: tr("The default, which also learns from unlabelled documents"), "terms"
    ),
    "euclidean": Method("filters.nearest_mean.EuclideanFilter", lambda: tr("Nearest mean, by straight distance")),
    "city-block": Method("filters.nearest_mean.CityBlockFilter", lambda: tr("Nearest mean, by city-block distance")),
    "cosine": Method("filters.nearest_mean.CosineFilter", lambda: tr("Nearest mean, by angle (Rocchio)")),
    "standardised": Method(
        "filters.nearest_mean.StandardisedFilter", lambda: tr("Nearest mean, in standard deviations")
    ),
    "mahalanobis": Method("filters.gaussian.MahalanobisFilter", lambda: tr("Mahalanobis, one covariance"), "reduced"),
    "mahalanobis-per-class": Method(
        "filters.gaussian.PerClassMahalanobisFilter", lambda: tr("Mahalanobis, a covariance a class"), "reduced"
    ),
    "gaussian-bayes": Method("filters.gaussian.GaussianBayesFilter", lambda: tr("Bayes, normal classes"), "reduced"),
    "gmm": Method("filters.gmm.GaussianMixtureFilter", lambda: tr("Bayes, Gaussian mixtures"), "reduced"),
    "naive-bayes": Method(_BAYES, lambda: tr("Naive Bayes, multinomial"), "terms"),
    "naive-bayes-bernoulli": Method(
        _BAYES, lambda: tr("Naive Bayes, Bernoulli"), "terms", settings={"form": "bernoulli"}
    ),
    "naive-bayes-complement": Method(
        _BAYES, lambda: tr("Naive Bayes, complement"), "terms", settings={"form": "complement"}
    ),
    "knn": Method("filters.knn.NearestNeighboursFilter", lambda: tr("A vote of the nearest labelled documents")),
    "svm": Method("filters.svm.SVMFilter", lambda: tr("Linear support vector machine")),
}
