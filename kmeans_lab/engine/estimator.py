"""scikit-learn's conventions, so that these estimators work inside its pipelines and searches."""

import inspect
import sys
from collections.abc import Callable
from typing import Any, Self

import numpy as np

from ..encoding import Array
from ..encoding.frames import as_frame, as_pandas


class NotFittedError(ValueError, AttributeError):
    """An estimator was used before `fit`."""


class Estimator:
    """A subclass is a dataclass, so an older pickle finds a newer parameter's default there."""

    n_features_in_: int
    feature_names_in_: Array
    fit: Callable[..., Any]
    get_feature_names_out: Callable[..., Array]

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

    def fit_transform(self, X: Any, y: Any = None, *more: Any, **fit_params: Any) -> Any:
        """Learn from X, and then transform it."""
        return self.fit(X, y, *more, **fit_params).transform(X)

    def set_output(self, *, transform: str | None = None) -> Self:
        """Have `transform` return a "pandas" or a "polars" table, or by "default" an array."""
        if transform not in (None, "default", "pandas", "polars"):
            raise ValueError(f"transform must be 'default', 'pandas' or 'polars': {transform!r}.")
        if transform is not None:
            self._sklearn_output_config = {"transform": transform}  # `clone` copies this name.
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

    def _remember_columns(self, X: Any, n_features: int) -> Self:
        X = as_pandas(X)
        self.n_features_in_ = n_features
        vars(self).pop("feature_names_in_", None)
        if hasattr(X, "columns") and all(isinstance(name, str) for name in X.columns):
            self.feature_names_in_ = np.array(list(X.columns), dtype=object)
        return self

    def _match_columns(self, X: Any) -> Any:
        """A DataFrame's columns in the order that `fit` saw them. Anything else is unchanged."""
        self._require_fit()
        X = as_pandas(X)
        names = list(vars(self).get("feature_names_in_", ()))
        if not names or not hasattr(X, "columns") or list(X.columns) == names:
            return X
        if not any(isinstance(name, str) for name in X.columns):
            return X
        for name in names:
            if name not in X.columns:
                raise ValueError(f"X has no column {name!r}, which was there during fit. Add it.")
        return X[names]

    def _as_output(self, table: Array, X: Any) -> Any:
        """The result of transforming X, as `set_output` or scikit-learn's `set_config` asked."""
        library = vars(self).get("_sklearn_output_config", {}).get("transform")
        if library is None and (sklearn := sys.modules.get("sklearn")):
            library = sklearn.get_config()["transform_output"]
        if library in (None, "default"):
            return table
        return as_frame(table, list(self.get_feature_names_out()), library, like=X)
