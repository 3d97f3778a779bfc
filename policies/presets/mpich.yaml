format: 1
description: MPICH, with the ch4:ucx device
features: [tag, rma, am]
