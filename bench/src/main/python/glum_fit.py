"""Reads a CSV file with Polars, fits glum's logistic model to its column y, and writes that in Atoll's JSON.

Usage: glum_fit.py TABLE LAMBDA TOLERANCE MODEL
"""
import json
import sys

import polars
from glum import GeneralizedLinearRegressor

path, penalty, tolerance, model = sys.argv[1:]
table = polars.read_csv(path).with_columns(polars.col(polars.String).cast(polars.Categorical))
fit = GeneralizedLinearRegressor(
    family="binomial",
    alpha=float(penalty),
    l1_ratio=0,
    gradient_tol=float(tolerance),
    categorical_format="{name}={category}",
).fit(table.drop("y"), table["y"].to_numpy())
features = [
    dict(zip(("column", "level"), name.split("=")), weights=[weight])
    for name, weight in zip(fit.feature_names_, fit.coef_)
]
header = {"format": "atoll-model", "version": 1, "loss": "logLoss", "lambda": float(penalty), "l1": 0}
with open(model, "w") as out:
    json.dump(header | {"label": "y", "id": "", "classes": ["0", "1"], "intercept": [fit.intercept_], "features": features}, out)
