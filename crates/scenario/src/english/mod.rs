//! English word forms.
