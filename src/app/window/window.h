/* An ordinary desktop window, through GLFW. */
#ifndef APP_WINDOW_WINDOW_H
#define APP_WINDOW_WINDOW_H

#include "app/window/presenter.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

/* There is one at a time. KS_ERROR_NOT_FOUND, with no message, if there is no display. With
 * `scaled`, the size grows with the monitor's content scale. */
ks_result window_open(const ks_env *env, const char *title, VkExtent2D size, bool scaled,
                      GLFWwindow **window);

/* Its presenter must have been closed. */
void window_close(GLFWwindow *window);

presenter_desc window_presenter(GLFWwindow *window, VkPresentModeKHR mode);

/* The monitor under the window's centre, or else the primary one; null if there is none. */
GLFWmonitor *window_monitor(GLFWwindow *window);

/* In pixels; zero while it is minimised on X11. See presenter_is_hidden for Wayland. */
VkExtent2D window_size(GLFWwindow *window);

#endif
