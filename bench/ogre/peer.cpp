// OGRE is used in its fastest way: full batches, one shader, no depth, no multisampling, and an
// 8-bit target with no tone map.
#include "peer.h"

#include <cstdio>
#include <memory>
#include <vector>

#include <Ogre.h>
#include <OgreDepthBuffer.h>

#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>

namespace {

// Two vertices to an element, and 16-bit indices.
constexpr size_t ELEMENTS = 64, CHAINS = 512;

// RibbonTrail only fades in a straight line, so alpha carries the age and the shader shapes it.
constexpr char VERTEX_SHADER[] = R"(#version 120
uniform mat4 to_clip;
uniform vec4 fade[65];
void main() {
    gl_Position = to_clip * gl_Vertex;
    gl_FrontColor = vec4(gl_Color.rgb * fade[int(64.5 - 64.0 * gl_Color.a)].rgb, 0.0);
})";
static_assert(PEER_FADE_STEPS == 64, "the shader spells it out");

constexpr char FRAGMENT_SHADER[] = R"(#version 120
void main() {
    gl_FragColor = gl_Color;
})";

Ogre::Matrix4 matrix_of(const double columns[16]) {
    Ogre::Matrix4 matrix;
    for (size_t i = 0; i < 16; i++)
        matrix[i % 4][i / 4] = static_cast<Ogre::Real>(columns[i]);
    return matrix;
}

// OpenGL's Y is up, and its depth runs from -1 at the near plane to 1.
Ogre::Matrix4 projection_of(const peer_desc &desc) {
    const Ogre::Matrix4 to_opengl(1, 0, 0, 0, 0, -1, 0, 0, 0, 0, -2, 1, 0, 0, 0, 1);
    return to_opengl * matrix_of(desc.projection);
}

void add_shader(Ogre::Pass &pass, Ogre::GpuProgramType type, const char *name, const char *source) {
    const auto program = Ogre::HighLevelGpuProgramManager::getSingleton().createProgram(
        name, Ogre::RGN_DEFAULT, "glsl", type);
    program->setSource(source);
    pass.setGpuProgram(type, program);
}

Ogre::MaterialPtr create_material(const peer_desc &desc) {
    auto material = Ogre::MaterialManager::getSingleton().create("ribbon", Ogre::RGN_DEFAULT);
    Ogre::Pass &pass = *material->getTechnique(0)->getPass(0);
    pass.setLightingEnabled(false);
    pass.setSceneBlending(Ogre::SBT_ADD);
    pass.setDepthCheckEnabled(false);
    pass.setDepthWriteEnabled(false);
    pass.setCullingMode(Ogre::CULL_NONE);
    pass.setTransparentSortingEnabled(false);
    add_shader(pass, Ogre::GPT_VERTEX_PROGRAM, "ribbon.vert", VERTEX_SHADER);
    add_shader(pass, Ogre::GPT_FRAGMENT_PROGRAM, "ribbon.frag", FRAGMENT_SHADER);

    std::vector<float> fade;
    for (const auto &light : desc.fade)
        fade.insert(fade.end(), {light[0], light[1], light[2], 0});
    const auto constants = pass.getVertexProgramParameters();
    constants->setNamedAutoConstant("to_clip",
                                    Ogre::GpuProgramParameters::ACT_WORLDVIEWPROJ_MATRIX);
    constants->setNamedConstant("fade", fade.data(), fade.size() / 4);
    return material;
}

// No exception may reach the C caller.
template <typename Work> bool guarded(Work work) {
    try {
        work();
        return true;
    } catch (const std::exception &error) {
        std::fprintf(stderr, "OGRE failed: %s\n", error.what());
        return false;
    }
}

} // namespace

struct peer {
    explicit peer(const peer_desc &desc) : step(desc.step) {
        start_opengl();
        create_view(desc);
        const Ogre::MaterialPtr material = create_material(desc);
        for (size_t first = 0; first < desc.trails; first += CHAINS)
            create_batch(desc, first, material);
    }

    void advance(const float *heads) {
        move(heads);
        for (Ogre::RibbonTrail *batch : batches)
            batch->_timeUpdate(step);
        scene->_updateSceneGraph(camera);
    }

    void draw(const float *heads, const double view[16]) {
        move(heads);
        const Ogre::Affine3 pose = Ogre::Affine3(matrix_of(view)).inverse();
        camera->getParentNode()->setPosition(pose.getTrans());
        camera->getParentNode()->setOrientation(Ogre::Quaternion(pose.linear()));
        root->renderOneFrame();
        GLsync latest = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
        glFlush();
        finish();
        unfinished = latest;
    }

    void finish() {
        if (unfinished)
            glClientWaitSync(unfinished, 0, GL_TIMEOUT_IGNORED);
        glDeleteSync(unfinished);
        unfinished = nullptr;
    }

    void read(uint8_t *pixels) const {
        const Ogre::Box all(0, 0, target->getWidth(), target->getHeight());
        target->copyContentsToMemory(all, Ogre::PixelBox(all, Ogre::PF_BYTE_RGBA, pixels));
    }

    const char *describe() const {
        return name.c_str();
    }

  private:
    void start_opengl() {
        logs.createLog("", true, false, true); // neither to the terminal nor to a file
        root = std::make_unique<Ogre::Root>("", "", "");
        root->loadPlugin(OGRE_PLUGINS "/RenderSystem_GL");
        root->setRenderSystem(root->getAvailableRenderers().at(0));
        root->initialise(false);
        const Ogre::NameValuePairList options{{"hidden", "true"}, {"vsync", "false"}};
        root->createRenderWindow("OGRE", 1, 1, false, &options)->setAutoUpdated(false);
        Ogre::ControllerManager::getSingleton().setFrameDelay(step);
        name = "OGRE " + std::to_string(OGRE_VERSION_MAJOR) + "." +
               std::to_string(OGRE_VERSION_MINOR) + "." + std::to_string(OGRE_VERSION_PATCH) +
               " on " + root->getRenderSystem()->getCapabilities()->getDeviceName();
    }

    void create_view(const peer_desc &desc) {
        scene = root->createSceneManager();
        camera = scene->createCamera("camera");
        camera->setCustomProjectionMatrix(true, projection_of(desc));
        camera->setFarClipDistance(0);
        scene->getRootSceneNode()->createChildSceneNode()->attachObject(camera);
        const auto texture = Ogre::TextureManager::getSingleton().createManual(
            "target", Ogre::RGN_DEFAULT, Ogre::TEX_TYPE_2D, desc.width, desc.height, 0,
            Ogre::PF_A8R8G8B8, Ogre::TU_RENDERTARGET);
        target = texture->getBuffer()->getRenderTarget();
        target->setDepthBufferPool(Ogre::DepthBuffer::POOL_NO_DEPTH);
        target->addViewport(camera)->setClearEveryFrame(true, Ogre::FBT_COLOUR);
    }

    void create_batch(const peer_desc &desc, size_t first, const Ogre::MaterialPtr &material) {
        const size_t count = std::min(CHAINS, desc.trails - first);
        Ogre::RibbonTrail *batch = scene->createRibbonTrail();
        batch->setUseTextureCoords(false);
        batch->setMaxChainElements(ELEMENTS);
        batch->setNumberOfChains(count);
        // The head and the tail together make one element's length, so a chain spans two fewer.
        batch->setTrailLength(desc.length * ELEMENTS / (ELEMENTS - 2));
        batch->setMaterialName(material->getName());
        scene->getRootSceneNode()->createChildSceneNode()->attachObject(batch);
        for (size_t chain = 0; chain < count; chain++) {
            const float *tint = desc.tints + 3 * (first + chain);
            batch->setInitialColour(chain, tint[0], tint[1], tint[2], 1);
            batch->setColourChange(chain, 0, 0, 0, 1 / desc.lifetime);
            batch->setInitialWidth(chain, desc.ribbon_width);
            nodes.push_back(scene->getRootSceneNode()->createChildSceneNode(
                Ogre::Vector3(desc.heads + 3 * (first + chain))));
            batch->addNode(nodes.back());
        }
        batches.push_back(batch);
    }

    void move(const float *heads) {
        for (size_t i = 0; i < nodes.size(); i++)
            nodes[i]->setPosition(Ogre::Vector3(heads + 3 * i));
    }

    const float step;
    std::string name;
    Ogre::LogManager logs;
    std::unique_ptr<Ogre::Root> root; // owns what the rest point to
    Ogre::SceneManager *scene = nullptr;
    Ogre::Camera *camera = nullptr;
    Ogre::RenderTarget *target = nullptr;
    std::vector<Ogre::RibbonTrail *> batches;
    std::vector<Ogre::SceneNode *> nodes;
    GLsync unfinished = nullptr;
};

peer *peer_create(const peer_desc *desc) {
    peer *made = nullptr;
    guarded([&] { made = new peer(*desc); });
    return made;
}

void peer_destroy(peer *self) {
    delete self;
}

const char *peer_name(const peer *self) {
    return self->describe();
}

bool peer_advance(peer *self, const float *heads) {
    return guarded([=] { self->advance(heads); });
}

bool peer_draw(peer *self, const float *heads, const double view[16]) {
    return guarded([=] { self->draw(heads, view); });
}

void peer_finish(peer *self) {
    self->finish();
}

bool peer_read(peer *self, uint8_t *pixels) {
    return guarded([=] { self->read(pixels); });
}
