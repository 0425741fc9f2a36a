# Everything that a build needs, for those who are not root:
#
#   conda env create -f environment.yml && conda activate taumix && pip install .
#
# For the GPU, load the cluster's CUDA module first, and name a g++ that it accepts in CUDAHOSTCXX.
# For --mpi, load its MPI, or add openmpi here.
name: taumix
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx>=16
  - gcc>=16
  - cmake>=4.4
  - ninja
  - libhwy
  - fmt
  - cli11
  - nlohmann_json
  - libboost-headers
  - libutf8proc
  - python>=3.10
  - pip
  - numpy
  - matplotlib-base
