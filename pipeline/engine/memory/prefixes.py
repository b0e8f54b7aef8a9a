"""Exact matches on the first few features. Sorted rows stand in for TiMBL's tree: each of its nodes is a range."""

import numpy as np

_CODE = np.dtype(">u4")  # big-endian, so that rows sort as their bytes do
_HIGHEST = np.iinfo(_CODE).max


class SortedRows:
    def __init__(self, codes: np.ndarray) -> None:
        keys = _keys(codes)
        self.order = np.argsort(keys, kind="stable")
        self._keys = keys[self.order]
        self._codes = codes

    def depths(self, queries: np.ndarray) -> np.ndarray:
        """How many leading features each query shares with some row."""
        at = np.searchsorted(self._keys, _keys(queries))
        beside = self._codes[self.order[np.clip([at - 1, at], 0, len(self.order) - 1)]]
        return np.logical_and.accumulate(beside == queries, axis=2).sum(axis=2).max(axis=0)

    def ranges(self, queries: np.ndarray, depths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Where in ``order`` the rows start and end that share that many leading features with each query."""
        shared = np.arange(queries.shape[1]) < depths[:, None]
        return (
            np.searchsorted(self._keys, _keys(np.where(shared, queries, 0))),
            np.searchsorted(self._keys, _keys(np.where(shared, queries, _HIGHEST)), side="right"),
        )


def _keys(codes: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(codes, _CODE).view(f"S{codes.shape[1] * _CODE.itemsize}")[:, 0]
