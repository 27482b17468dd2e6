"""Viewpoint modelling and alignment (Ren et al., 2016, sections 4.2 and 4.3)."""
