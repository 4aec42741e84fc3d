from .centroids import kmeans as kmeans
from .densities import dbscan as dbscan
from .densities import estimate_bandwidth as estimate_bandwidth
from .densities import k_distances as k_distances
from .densities import mean_shift as mean_shift
from .densities import suggest_eps as suggest_eps
from .mixtures import gmm as gmm
from .results import Clustering as Clustering
