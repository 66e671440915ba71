openapi: 3.1.0
info:
  title: User Directory
  version: "1.0"
  description: The people in a company, the teams they belong to and the devices they hold.
servers:
  - url: https://directory.example.com/v1
security:
  - apiKey: []

paths:
  /users:
    get:
      operationId: listUsers
      summary: List users
      tags: [users]
      parameters:
        - { name: search, in: query, description: Part of a name or email address., schema: { type: string } }
        - { name: role, in: query, description: Only users with this role., schema: { $ref: "#/components/schemas/Role" } }
        - { name: status, in: query, description: Only users with this status., schema: { $ref: "#/components/schemas/UserStatus" } }
        - { name: team_id, in: query, description: Only members of this team., schema: { $ref: "#/components/schemas/TeamId" } }
        - { name: sort, in: query, description: The field to sort by., schema: { type: string, enum: [name, created_at] } }
        - { name: order, in: query, description: The direction of the sort., schema: { type: string, enum: [asc, desc], default: asc } }
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/offset"
      responses:
        "200":
          description: A page of users.
          content:
            application/json:
              schema:
                type: object
                required: [users, total]
                properties:
                  users: { type: array, items: { $ref: "#/components/schemas/User" } }
                  total: { type: integer, minimum: 0, description: How many users match on all pages. }
        "400": { $ref: "#/components/responses/BadRequest" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
    post:
      operationId: createUser
      summary: Create a user
      tags: [users]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              allOf:
                - $ref: "#/components/schemas/UserFields"
                - required: [name, email]
      responses:
        "201": { $ref: "#/components/responses/User" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "409": { $ref: "#/components/responses/Conflict" }

  /users/{userId}:
    parameters:
      - $ref: "#/components/parameters/userId"
    get:
      operationId: getUser
      summary: Get a user
      tags: [users]
      responses:
        "200": { $ref: "#/components/responses/User" }
        "404": { $ref: "#/components/responses/NotFound" }
    patch:
      operationId: updateUser
      summary: Update a user
      description: Only the fields that are sent change.
      tags: [users]
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/UserFields" }
      responses:
        "200": { $ref: "#/components/responses/User" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
    delete:
      operationId: deleteUser
      summary: Delete a user
      tags: [users]
      responses:
        "204": { description: The user is deleted. }
        "404": { $ref: "#/components/responses/NotFound" }

  /users/{userId}/suspend:
    parameters:
      - $ref: "#/components/parameters/userId"
    post:
      operationId: suspendUser
      summary: Suspend a user
      description: A suspended user keeps their data but cannot sign in.
      tags: [users]
      responses:
        "200": { $ref: "#/components/responses/User" }
        "404": { $ref: "#/components/responses/NotFound" }

  /users/{userId}/activate:
    parameters:
      - $ref: "#/components/parameters/userId"
    post:
      operationId: activateUser
      summary: Activate a user
      description: Lets an invited or suspended user sign in.
      tags: [users]
      responses:
        "200": { $ref: "#/components/responses/User" }
        "404": { $ref: "#/components/responses/NotFound" }

  /users/{userId}/devices:
    parameters:
      - $ref: "#/components/parameters/userId"
    get:
      operationId: listDevices
      summary: List a user's devices
      tags: [devices]
      parameters:
        - { name: type, in: query, description: Only devices of this type., schema: { $ref: "#/components/schemas/DeviceType" } }
      responses:
        "200":
          description: The user's devices.
          content:
            application/json:
              schema:
                type: object
                required: [devices]
                properties:
                  devices: { type: array, items: { $ref: "#/components/schemas/Device" } }
        "404": { $ref: "#/components/responses/NotFound" }
    post:
      operationId: addDevice
      summary: Add a device to a user
      tags: [devices]
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/Device" }
      responses:
        "201":
          description: The new device.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Device" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "404": { $ref: "#/components/responses/NotFound" }

  /users/{userId}/devices/{deviceId}:
    parameters:
      - $ref: "#/components/parameters/userId"
      - { name: deviceId, in: path, required: true, schema: { $ref: "#/components/schemas/DeviceId" } }
    delete:
      operationId: removeDevice
      summary: Remove a device from a user
      tags: [devices]
      responses:
        "204": { description: The device is removed. }
        "404": { $ref: "#/components/responses/NotFound" }

  /teams:
    get:
      operationId: listTeams
      summary: List teams
      tags: [teams]
      parameters:
        - { name: search, in: query, description: Part of a team's name., schema: { type: string } }
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/offset"
      responses:
        "200":
          description: A page of teams.
          content:
            application/json:
              schema:
                type: object
                required: [teams, total]
                properties:
                  teams: { type: array, items: { $ref: "#/components/schemas/Team" } }
                  total: { type: integer, minimum: 0, description: How many teams match on all pages. }
        "429": { $ref: "#/components/responses/TooManyRequests" }
    post:
      operationId: createTeam
      summary: Create a team
      tags: [teams]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              allOf:
                - $ref: "#/components/schemas/TeamFields"
                - required: [name]
      responses:
        "201": { $ref: "#/components/responses/Team" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "409": { $ref: "#/components/responses/Conflict" }

  /teams/{teamId}:
    parameters:
      - { name: teamId, in: path, required: true, schema: { $ref: "#/components/schemas/TeamId" } }
    get:
      operationId: getTeam
      summary: Get a team
      tags: [teams]
      responses:
        "200": { $ref: "#/components/responses/Team" }
        "404": { $ref: "#/components/responses/NotFound" }
    patch:
      operationId: updateTeam
      summary: Update a team
      tags: [teams]
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/TeamFields" }
      responses:
        "200": { $ref: "#/components/responses/Team" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "404": { $ref: "#/components/responses/NotFound" }
    delete:
      operationId: deleteTeam
      summary: Delete a team
      tags: [teams]
      responses:
        "204": { description: The team is deleted. }
        "404": { $ref: "#/components/responses/NotFound" }

components:
  securitySchemes:
    apiKey: { type: apiKey, in: header, name: X-Api-Key }

  parameters:
    userId: { name: userId, in: path, required: true, schema: { $ref: "#/components/schemas/UserId" } }
    limit: { name: limit, in: query, description: How many to return., schema: { type: integer, minimum: 1, maximum: 100, default: 20 } }
    offset: { name: offset, in: query, description: How many to skip., schema: { type: integer, minimum: 0, default: 0 } }

  schemas:
    UserId: { type: string, pattern: "^usr_[a-z0-9]{8}$" }
    TeamId: { type: string, pattern: "^team_[a-z0-9]{6}$" }
    DeviceId: { type: string, pattern: "^dev_[a-z0-9]{8}$" }
    Role: { type: string, enum: [admin, manager, member, guest] }
    UserStatus: { type: string, enum: [active, invited, suspended] }
    DeviceType: { type: string, enum: [laptop, phone, tablet] }

    UserFields:
      type: object
      properties:
        name: { type: string, maxLength: 80, description: Full name. }
        email: { type: string, format: email, description: Work email address. No two users share one. }
        role: { $ref: "#/components/schemas/Role", default: member }
        job_title: { type: string, maxLength: 80 }
        phone: { type: string, description: Work phone number. }
        team_id: { $ref: "#/components/schemas/TeamId", description: The team that the user belongs to. }
        start_date: { type: string, format: date, description: First day at work. }
    User:
      allOf:
        - properties:
            id: { $ref: "#/components/schemas/UserId" }
        - $ref: "#/components/schemas/UserFields"
        - required: [id, name, email, role, status, created_at]
          properties:
            status: { $ref: "#/components/schemas/UserStatus" }
            created_at: { type: string, format: date-time }
            updated_at: { type: string, format: date-time }

    TeamFields:
      type: object
      properties:
        name: { type: string, maxLength: 60 }
        description: { type: string, maxLength: 200, description: What the team does. }
        visibility: { type: string, enum: [public, private], default: public }
    Team:
      allOf:
        - properties:
            id: { $ref: "#/components/schemas/TeamId" }
        - $ref: "#/components/schemas/TeamFields"
        - required: [id, name, visibility, created_at]
          properties:
            created_at: { type: string, format: date-time }

    Device:
      type: object
      required: [id, name, type, created_at]
      properties:
        id: { $ref: "#/components/schemas/DeviceId", readOnly: true }
        name: { type: string, maxLength: 60 }
        type: { $ref: "#/components/schemas/DeviceType" }
        serial_number: { type: string, pattern: "^[A-Z]{2}[0-9]{8}$" }
        created_at: { type: string, format: date-time, readOnly: true }

    Error:
      type: object
      required: [code, message]
      properties:
        code: { type: string, enum: [invalid_request, not_found, conflict, rate_limited] }
        message: { type: string }

  responses:
    User:
      description: The user.
      content:
        application/json:
          schema: { $ref: "#/components/schemas/User" }
    Team:
      description: The team.
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Team" }
    BadRequest:
      description: An argument is missing or invalid.
      content: &error
        application/json:
          schema: { $ref: "#/components/schemas/Error" }
    NotFound: { description: Nothing has this id., content: *error }
    Conflict: { description: The email address or name is already in use., content: *error }
    TooManyRequests: { description: Too many requests. Try again shortly., content: *error }
