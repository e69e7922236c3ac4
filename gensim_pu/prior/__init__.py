"""Building on pretrained vectors or an encoder. Users reach it through `PUModel(prior=...)`."""

from gensim_pu.prior.join import Join
from gensim_pu.prior.naming import prior_named
from gensim_pu.prior.prior import Prior
