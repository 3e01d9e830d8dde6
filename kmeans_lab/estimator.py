"""scikit-learn's conventions, so that these estimators work inside its pipelines and searches."""

import inspect
from typing import Any, Self

import numpy as np

from .arrays import Array


class NotFittedError(ValueError, AttributeError):
    """An estimator was used before `fit`."""


class Estimator:
    """Parameters are the constructor's arguments. What `fit` learns ends in an underscore."""

    n_features_in_: int
    feature_names_in_: Array

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The constructor's arguments, by name."""
        return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}

    def set_params(self, **params: Any) -> Self:
        """Change some of the constructor's arguments."""
        known = self.get_params()
        if unknown := params.keys() - known.keys():
            raise ValueError(
                f"{type(self).__name__} has no parameter {min(unknown)!r}. "
                f"It has {', '.join(known)}."
            )
        vars(self).update(params)
        return self

    def __repr__(self) -> str:
        changed = [
            f"{name}={getattr(value, '__name__', None) or repr(value)}"
            for name, parameter in inspect.signature(type(self)).parameters.items()
            if repr(value := getattr(self, name)) != repr(parameter.default)
        ]
        return f"{type(self).__name__}({', '.join(changed)})"

    def __getattr__(self, name: str) -> Any:
        """Explain a missing result, such as `labels_` before `fit`."""
        if name.endswith("_") and not name.startswith("_"):
            self._require_fit()
        raise AttributeError(f"{type(self).__name__} has no attribute {name!r}.")

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import Tags, TargetTags, TransformerTags

        tags = Tags(
            estimator_type="clusterer" if hasattr(self, "fit_predict") else None,
            target_tags=TargetTags(required=False),
            transformer_tags=TransformerTags(),
        )
        tags.input_tags.sparse = True
        return tags

    def _require_fit(self) -> None:
        if "n_features_in_" not in vars(self):
            raise NotFittedError(f"This {type(self).__name__} is not fitted. Call .fit(X) first.")

    def _remember_columns(self, X: Any, n_features: int) -> None:
        self.n_features_in_ = n_features
        vars(self).pop("feature_names_in_", None)
        if hasattr(X, "columns") and all(isinstance(name, str) for name in X.columns):
            self.feature_names_in_ = np.array(list(X.columns), dtype=object)

    def _match_columns(self, X: Any) -> Any:
        """A DataFrame's columns in the order that `fit` saw them. Anything else is unchanged."""
        self._require_fit()
        names = list(vars(self).get("feature_names_in_", ()))
        if not names or not hasattr(X, "columns") or list(X.columns) == names:
            return X
        if not any(isinstance(name, str) for name in X.columns):
            return X
        for name in names:
            if name not in X.columns:
                raise ValueError(f"X has no column {name!r}, which was there during fit. Add it.")
        return X[names]
