# Builds the gallery from the committed results, without a model, and deploys it.
# In the repository's settings, under Pages, set the source to "GitHub Actions".
name: Pages

on:
  push:
    branches: [main, master]
  workflow_dispatch:

permissions:
  contents: read
  pages: write
  id-token: write

concurrency:
  group: pages

jobs:
  deploy:
    runs-on: ubuntu-latest
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - id: pages
        uses: actions/configure-pages@v6
      - name: Unpack Noken
        run: |
          python -m zipfile --extract .github/noken.zip .noken
          python -m pip install --requirement .noken/requirements.txt
      - name: Build the gallery
        run: PYTHONPATH=.noken python -m generator --frozen --url "$SITE_URL"
        env:
          SITE_URL: ${{ steps.pages.outputs.base_url }}
      - uses: actions/upload-pages-artifact@v5
        with:
          path: gallery
      - id: deploy
        uses: actions/deploy-pages@v5
