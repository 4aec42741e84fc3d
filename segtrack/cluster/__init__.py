"""Clustering of any (n, d) points. A weight counts as that many copies of its point."""

lazy from segtrack.cluster.centroids import kmeans
lazy from segtrack.cluster.choices import KChoice, choose_k
lazy from segtrack.cluster.densities import dbscan, estimate_bandwidth, k_distances, mean_shift, suggest_eps
lazy from segtrack.cluster.graphs import spectral
lazy from segtrack.cluster.hierarchies import Hierarchy, agnes, diana
lazy from segtrack.cluster.medoids import kmedoids
lazy from segtrack.cluster.mixtures import gmm
lazy from segtrack.cluster.preparation import standardize, whiten
lazy from segtrack.cluster.results import Clustering
lazy from segtrack.cluster.scores import calinski_harabasz, purity, silhouette, sse

__all__ = [
    "Clustering",
    "Hierarchy",
    "KChoice",
    "agnes",
    "calinski_harabasz",
    "choose_k",
    "dbscan",
    "diana",
    "estimate_bandwidth",
    "gmm",
    "k_distances",
    "kmeans",
    "kmedoids",
    "mean_shift",
    "purity",
    "silhouette",
    "spectral",
    "sse",
    "standardize",
    "suggest_eps",
    "whiten",
]
