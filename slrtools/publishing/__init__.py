"""Conversion of the chapters in ``book/`` to a site, notebooks and a PDF."""
