/* StrictMath.asin and acos, for compiled code. */
#pragma once

double arc_sine(double x);
double arc_cosine(double x);
