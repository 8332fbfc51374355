name: Ada
