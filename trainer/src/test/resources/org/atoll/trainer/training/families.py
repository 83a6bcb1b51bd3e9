"""Prints the optima of FamiliesTest by glum, and those of narrow problems with no L1 penalty by scikit-learn too."""
import glum
import numpy as np
import scipy.sparse
from sklearn.linear_model import TweedieRegressor
from sklearn.metrics import mean_tweedie_deviance


def policies(rows, zones, least):
    """Makes the rows that FamiliesTest.policies makes."""
    state = 1

    def draw(bound):
        nonlocal state
        state = state * 48271 % 2147483647
        return state % bound

    table = []
    for _ in range(rows):
        age, value, zone, offset, weight = draw(10), draw(1000), draw(zones), (draw(200) - 150) / 100, 1 + draw(3)
        table.append((age, value, zone, offset, weight, least + draw(1 + age // 2 + zone % 3)))
    table = np.array(table)
    levels = np.unique(table[:, 2], return_inverse=True)[1]
    indicators = scipy.sparse.csc_matrix((np.ones(rows), (np.arange(rows), levels)))
    return scipy.sparse.hstack([table[:, :2], indicators], format="csc"), table[:, 3], table[:, 4], table[:, 5]


def optima(power, rows, zones, l2, l1, weighs):
    x, offset, weight, y = policies(rows, zones, 0.5 if power == 2 else 0)
    if not weighs:
        offset, weight = 0 * offset, 0 * weight + 1

    def objective(fit):
        mean = np.exp(x @ fit.coef_ + fit.intercept_ + offset)
        loss = mean_tweedie_deviance(y, mean, sample_weight=weight, power=power) / 2
        return loss + l2 / 2 * (fit.coef_**2).sum() + l1 * abs(fit.coef_).sum()

    found = [objective(glum.GeneralizedLinearRegressor(
        family=glum.TweedieDistribution(power), link="log", alpha=l1 + l2, l1_ratio=l1 / (l1 + l2), gradient_tol=1e-9,
    ).fit(x, y, sample_weight=weight, offset=offset))]
    if l1 == 0 and zones < 100:
        # scikit-learn has no offset. Rates, weighted by a power of the exposure, have the same deviance.
        exposure = weight * np.exp((2 - power) * offset)
        found.append(objective(TweedieRegressor(
            power=power, link="log", alpha=l2 * weight.sum() / exposure.sum(), solver="newton-cholesky", tol=1e-12,
        ).fit(x.toarray(), y / np.exp(offset), sample_weight=exposure)))
    return x.shape[1], found


for power in 1, 1.5, 2:
    for case in ((400, 8, 1e-3, 0, False), (400, 8, 1e-3, 0, True), (400, 8, 0, 1e-2, True), (400, 8, 1e-2, 1e-2, True),
                 (9000, 6000, 1e-4, 0, True), (9000, 6000, 0, 2e-4, True)):
        print(power, *case, *optima(power, *case), sep=", ", flush=True)
