// From spectra to colours. Wavelengths are in nanometres.
#pragma once

#include "base/math.h"

namespace angara::engine {

/// The colour matching functions of the CIE 1931 observer.
dvec3 cie_observer(double wavelength);

/// To linear Rec. 709. Colours outside its gamut get negative components.
dvec3 xyz_to_rgb(const dvec3& xyz);

/// Planck's law, in W / (m^2 sr nm).
double blackbody_radiance(double wavelength, double kelvin);

/// Of luminance 1, before negative components are cut off. As in Blender, it gets no bluer above 12,000 K.
vec3 blackbody_color(float kelvin);

} // namespace angara::engine
