# Publishes the course. In a fork, enable Actions, and set Settings > Pages > Source to GitHub Actions.
name: Pages

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages

jobs:
  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - name: Export, with Colab and Binder tied to this commit
        run: python run.py export site --live --repo "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" --branch "$GITHUB_SHA"
      - name: Run every notebook in a browser
        run: |
          .venv/bin/python -m pip install --quiet playwright
          KMEANS_LAB_CHROMIUM=google-chrome .venv/bin/python platforms/draws_in_the_browser.py site
      - uses: actions/upload-pages-artifact@v5
        with:
          path: site
      - uses: actions/upload-artifact@v7
        with:
          name: colab
          path: site/colab

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
      id-token: write
      pages: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - id: pages
        uses: actions/deploy-pages@v5
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          name: colab
          path: ${{ runner.temp }}/colab
      - name: Replace the branch colab, since Colab opens notebooks only from GitHub
        run: |
          git switch --orphan colab
          cp -r "$RUNNER_TEMP/colab/." .
          git add --force .
          git -c user.name=github-actions -c user.email=github-actions@users.noreply.github.com \
            commit -m "Publish the copies for Colab of $GITHUB_SHA"
          git push --force origin colab
