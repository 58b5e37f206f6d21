"""Exports of points, predictions and models. Pictures are in `app.exports`."""
