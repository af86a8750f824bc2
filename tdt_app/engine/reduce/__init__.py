"""Reductions: linear maps from term vectors to a few dimensions. To add one, write its file and list it here."""

from tdt_app.engine.method import Method
from tdt_app.language import tr

REDUCTIONS = {
    "none": Method("reduce.identity.NoReduction", lambda: tr("The term vectors themselves"), "terms"),
    "pca": Method("reduce.pca.PCA", lambda: tr("Principal components"), "reduced"),
    "ica": Method("reduce.ica.ICA", lambda: tr("Independent components"), "reduced"),
    "lda": Method("reduce.lda.LDA", lambda: tr("Plain linear discriminant analysis"), "reduced", True),
    "rlda": Method("reduce.rlda.RegularisedLDA", lambda: tr("Regularised LDA"), "reduced", True),
    "pca-lda": Method("reduce.pca_lda.PCALDA", lambda: tr("LDA after principal components"), "reduced", True),
    "null-lda": Method("reduce.null_lda.NullSpaceLDA", lambda: tr("Null-space LDA"), "reduced", True),
    "lda-qr": Method("reduce.lda_qr.QRLDA", lambda: tr("LDA in the span of the class means"), "reduced", True),
    "lda-gsvd": Method("reduce.lda_gsvd.GSVDLDA", lambda: tr("LDA by the generalised SVD"), "reduced", True),
    "rdm": Method("reduce.rdm.RobustDiscriminant", lambda: tr("Robust discriminant model"), "reduced", True),
}
